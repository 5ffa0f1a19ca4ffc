//! A progress bar on standard error.

use indicatif::{ProgressBar, ProgressStyle};

/// Shows nothing unless a person is watching, and is wiped when it is dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn on_terminal(label: &'static str) -> Self {
        let bar = ProgressBar::no_length().with_style(style("{msg}..."));
        bar.set_message(label);
        Self(bar)
    }

    /// Shows that `done` of `total` are done. A total of 0 is unknown.
    pub(crate) fn show(&mut self, done: u64, total: u64) {
        if total == 0 {
            return;
        }
        if self.0.length() != Some(total) {
            self.0.set_style(style("{msg} [{bar:30}] {percent:>3}%"));
            self.0.set_length(total);
        }
        self.0.set_position(done);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("# ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_has_no_length_until_the_total_is_known() {
        let mut bar = Bar::on_terminal("Go");
        bar.show(5, 0);
        assert_eq!(bar.0.length(), None);
        bar.show(500, 1000);
        assert_eq!(bar.0.length(), Some(1000));
        assert_eq!(bar.0.position(), 500);
    }
}
