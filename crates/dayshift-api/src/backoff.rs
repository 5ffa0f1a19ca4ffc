//! Pausing between tries.

use std::time::Duration;

/// From half of `pause` to all of it, so that clients who failed together do not return together.
pub fn jittered(pause: Duration) -> Duration {
    let thousandths = fastrand::u32(500..1000);
    pause.mul_f64(f64::from(thousandths) / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_differ_and_keep_to_the_second_half() {
        let pauses = [(); 100].map(|()| jittered(Duration::from_secs(2)).as_millis());
        assert!(pauses.iter().all(|pause| (1000..2000).contains(pause)));
        assert!(pauses.iter().any(|pause| *pause != pauses[0]));
    }
}
