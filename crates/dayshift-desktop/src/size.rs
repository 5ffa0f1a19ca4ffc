//! The window's size, kept from one launch to the next.

use std::io::{self, Write};
use std::path::Path;

use tao::dpi::LogicalSize;

const FILE: &str = "window-size";

pub(crate) const SMALLEST: LogicalSize<u32> = LogicalSize::new(360, 400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    /// When it is not maximised.
    pub(crate) usual: LogicalSize<u32>,
    pub(crate) maximised: bool,
}

impl Default for Size {
    fn default() -> Self {
        Self { usual: LogicalSize::new(1280, 820), maximised: false }
    }
}

impl Size {
    /// The size that was saved, or the default if there is none that makes sense.
    pub(crate) fn load(folder: &Path) -> Self {
        let text = std::fs::read_to_string(folder.join(FILE)).unwrap_or_default();
        Self::parse(&text).unwrap_or_default()
    }

    /// Two windows may close at once, so the file is replaced whole.
    pub(crate) fn save(self, folder: &Path) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        let state = if self.maximised { " maximised" } else { "" };
        writeln!(file, "{}x{}{state}", self.usual.width, self.usual.height)?;
        file.persist(folder.join(FILE))?;
        Ok(())
    }

    /// No larger than `screen`, since it may have been saved on another.
    pub(crate) fn within(self, screen: LogicalSize<u32>) -> Self {
        let LogicalSize { width, height } = self.usual;
        Self { usual: LogicalSize::new(width.min(screen.width), height.min(screen.height)), ..self }
    }

    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let (width, height) = words.next()?.split_once('x')?;
        let side = |text: &str, least| text.parse().ok().filter(|it| (least..=16_000).contains(it));
        let usual = LogicalSize::new(side(width, SMALLEST.width)?, side(height, SMALLEST.height)?);
        Some(Self { usual, maximised: words.next() == Some("maximised") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_comes_back_and_nonsense_is_the_default() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(Size::load(folder.path()), Size::default());
        for maximised in [true, false] {
            let size = Size { usual: LogicalSize::new(900, 500), maximised };
            size.save(folder.path()).unwrap();
            assert_eq!(Size::load(folder.path()), size);
        }
        for text in ["900", "0x0", "900x-5", "99999999x500", "\u{0}x\u{0}"] {
            assert_eq!(Size::parse(text), None, "{text}");
        }
        let fitted = Size::default().within(LogicalSize::new(1024, 2000));
        assert_eq!(fitted.usual, LogicalSize::new(1024, 820));
    }
}
