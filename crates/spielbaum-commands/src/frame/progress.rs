//! The progress bar on standard error.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use console::Term;
use spielbaum::Progress;

use super::grouped;

const PATIENCE: Duration = Duration::from_secs(1);
const BAR_WIDTH: usize = 30;

/// A bar that appears once the program has run for a second, and makes way for any output.
///
/// It never fills its line, and leaves the cursor at the start of it. Otherwise the `^C` that a
/// terminal echoes would move on to the next line, and the bar could no longer be wiped.
#[derive(Debug, Default)]
pub(super) struct Bar {
    is_shown: Mutex<bool>,
}

impl Bar {
    pub(super) fn show(&self, progress: &Progress, elapsed: Duration) {
        if elapsed < PATIENCE {
            return;
        }
        let phase = if progress.phase.is_empty() { "working" } else { &progress.phase };
        let time = humantime::format_duration(Duration::from_secs(elapsed.as_secs()));
        let line = match progress.total {
            Some(total) => {
                let share = (progress.done as f64 / total.max(1) as f64).min(1.0);
                let bar = "=".repeat((share * BAR_WIDTH as f64) as usize);
                format!("{phase} [{bar:BAR_WIDTH$}] {}%, {time}", (share * 100.0) as u32)
            }
            None => format!("{phase}: {}, {time}", grouped(progress.done)),
        };
        let terminal = Term::buffered_stderr();
        let line = console::truncate_str(&line, usize::from(terminal.size().1).max(2) - 1, "");
        let mut is_shown = self.is_shown.lock().unwrap_or_else(PoisonError::into_inner);
        *is_shown = true;
        // A bar that cannot be drawn is no reason to stop the work.
        let _ = terminal.clear_line();
        let _ = terminal.write_str(&format!("{line}\r"));
        let _ = terminal.flush();
    }

    pub(super) fn clear(&self) {
        let mut is_shown = self.is_shown.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::take(&mut *is_shown) {
            let _ = Term::stderr().clear_line();
        }
    }
}
