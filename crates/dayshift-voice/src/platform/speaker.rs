//! The default speaker.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use dayshift_api::Result;

use super::voice::Sink;
use super::{POLL_INTERVAL, device};
use crate::audio::Sound;
use crate::report::failure;
use crate::services::Focus;

/// The silence after a reply, in which the device's buffer empties and the room's echo dies.
const TAIL: Duration = Duration::from_millis(300);

pub(crate) struct Speaker;

impl Sink for Speaker {
    fn play(&mut self, sound: &Sound, focus: &dyn Focus) -> Result<()> {
        play(sound, focus).map_err(|error| {
            failure("Cannot use the speaker", error)
                .with_hint("Check the system's sound settings, or give --mute or --output FILE.wav")
        })
    }
}

fn play(sound: &Sound, focus: &dyn Focus) -> Result<(), cpal::Error> {
    let output = cpal::default_host().default_output_device();
    let output = output.ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = output.default_output_config()?;
    let format = config.sample_format();
    let rate = config.sample_rate();
    let encoding = device::encoding(format)?;
    let frame_width = encoding.width() * usize::from(config.channels());
    let samples = sound.at_rate(rate);
    let length = Duration::from_secs_f64(samples.len() as f64 / f64::from(rate)) + TAIL;
    let frames = (length.as_secs_f64() * f64::from(rate)) as usize;

    let played = Arc::new(AtomicUsize::new(0));
    let counter = played.clone();
    let (report, faults) = device::faults();
    let fill = move |data: &mut cpal::Data, _: &_| {
        for frame in data.bytes_mut().chunks_exact_mut(frame_width) {
            let value = *samples.get(counter.fetch_add(1, Ordering::Relaxed)).unwrap_or(&0.0);
            for sample in frame.chunks_exact_mut(encoding.width()) {
                encoding.encode(value, sample);
            }
        }
    };
    let stream = output.build_output_stream_raw(config.into(), format, fill, report, None)?;
    stream.play()?;
    let started = Instant::now();
    while played.load(Ordering::Relaxed) < frames && !focus.is_lost() {
        if let Ok(fault) = faults.recv_timeout(POLL_INTERVAL) {
            return Err(fault);
        }
        if started.elapsed() > length + device::STALL {
            return Err(ErrorKind::DeviceNotAvailable.into());
        }
    }
    Ok(())
}
