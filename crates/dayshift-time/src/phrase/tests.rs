use super::*;

#[test]
fn reads_machine_formats() {
    let zones = Zones::bundled();
    let reader = Reader::new("2026-03-11T10:30[America/New_York]".parse().unwrap(), &zones);
    for (input, expected) in [
        ("2025-07-01", "2025-07-01T00:00:00.000-04:00"),
        ("20250701T123015,5+0200", "2025-07-01T12:30:15.500+02:00"),
        ("2025-W27-2T24:00Z", "2025-07-02T00:00:00.000Z"),
        ("2025-182 10:00[Europe/Paris]", "2025-07-01T10:00:00.000+02:00"),
        ("1751371200.25", "2025-07-01T12:00:00.250Z"),
        ("20250701", "2025-07-01T00:00:00.000-04:00"),
        ("Tue, 01 Jul 2025 12:00:00 +0200", "2025-07-01T12:00:00.000+02:00"),
    ] {
        let reading = reader.read(input, &mut Warnings::new()).unwrap();
        assert_eq!(text::iso_millis(&reading.moment), expected);
    }
}

#[test]
fn reads_clock_times() {
    for (input, expected) in [("9:5", "09:05:00"), ("3pm", "15:00:00"), ("noon", "12:00:00")] {
        assert_eq!(clock_time(input).unwrap().to_string(), expected);
    }
    assert_eq!(clock_time("25:00").unwrap_err().kind(), ErrorKind::InvalidTime);
}
