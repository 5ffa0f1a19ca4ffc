//! The default microphone, open only while it is listened to.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use dayshift_api::Result;

use super::recognizer::{Chunk, Source};
use super::{POLL_INTERVAL, device};
use crate::audio::RATE;
use crate::audio::resample::Resampler;
use crate::report::failure;

/// The device's buffers that may wait while speech is recognised: some tens of seconds.
const BACKLOG: usize = 2048;

#[derive(Default)]
pub(crate) struct Microphone(Option<InputStream>);

struct InputStream {
    _stream: cpal::Stream,
    sound: Receiver<Vec<f32>>,
    faults: Receiver<cpal::Error>,
    resampler: Resampler,
    last_heard: Instant,
}

impl InputStream {
    fn new() -> Result<Self, cpal::Error> {
        let input = cpal::default_host().default_input_device();
        let input = input.ok_or(ErrorKind::DeviceNotAvailable)?;
        let config = input.default_input_config()?;
        let format = config.sample_format();
        let channels = usize::from(config.channels());
        let resampler = Resampler::new(config.sample_rate(), RATE);
        let encoding = device::encoding(format)?;
        let (sender, sound) = mpsc::sync_channel(BACKLOG);
        let (report, faults) = device::faults();
        let keep = move |data: &cpal::Data, _: &_| {
            let _ = sender.try_send(encoding.mono(data.bytes(), channels));
        };
        let stream = input.build_input_stream_raw(config.into(), format, keep, report, None)?;
        stream.play()?;
        Ok(Self { _stream: stream, sound, faults, resampler, last_heard: Instant::now() })
    }

    fn read(&mut self) -> Result<Vec<f32>, cpal::Error> {
        if let Ok(samples) = self.sound.recv_timeout(POLL_INTERVAL) {
            self.last_heard = Instant::now();
            return Ok(self.resampler.push(&samples));
        }
        if let Ok(fault) = self.faults.try_recv() {
            return Err(fault);
        }
        if self.last_heard.elapsed() > device::STALL {
            return Err(ErrorKind::DeviceNotAvailable.into());
        }
        Ok(Vec::new())
    }
}

impl Source for Microphone {
    fn read(&mut self) -> Result<Chunk> {
        let failed = |error: cpal::Error| {
            failure("Cannot use the microphone", error)
                .with_hint("Check the system's sound settings, or type, or give --input FILE.wav")
        };
        // After a failure it stays closed, so the next try opens whatever is plugged in by then.
        let mut stream = match self.0.take() {
            Some(stream) => stream,
            None => InputStream::new().map_err(failed)?,
        };
        let samples = stream.read().map_err(failed)?;
        self.0 = Some(stream);
        Ok(Chunk::Sound(samples))
    }

    fn close(&mut self) -> bool {
        self.0.take().is_some()
    }
}
