//! The signals that end a run in good order.

use std::sync::Arc;

use spielbaum::Cancel;

use super::progress::Bar;

/// A switch that Ctrl-C, SIGTERM and SIGHUP throw.
///
/// A second Ctrl-C ends the process at once. The other two never do, because `timeout` and a closing
/// terminal send theirs twice, and the second would cut the saving short.
pub(super) fn cancel_on_signals(bar: Arc<Bar>) -> Cancel {
    let cancel = Cancel::new();
    let switch = cancel.clone();
    // A host program may have its own handler, which then stays in charge.
    let _ = ctrlc::set_handler(move || {
        bar.clear();
        if switch.is_cancelled() {
            std::process::exit(3);
        }
        switch.cancel();
    });
    #[cfg(unix)]
    unix::cancel_on_termination(cancel.clone());
    cancel
}

#[cfg(unix)]
mod unix {
    use std::ffi::c_int;

    use signal_hook::consts::{SIGHUP, SIGTERM};
    use signal_hook::iterator::Signals;
    use spielbaum::Cancel;

    pub(super) fn cancel_on_termination(cancel: Cancel) {
        // Under `nohup` SIGHUP is ignored, and has to stay so.
        let fatal = [SIGTERM, SIGHUP].into_iter().filter(|&signal| has_default_action(signal));
        if let Ok(mut signals) = Signals::new(fatal) {
            let listen = move || signals.forever().for_each(|_| cancel.cancel());
            let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(listen);
        }
    }

    #[allow(unsafe_code, reason = "no safe interface tells whether a signal is ignored")]
    fn has_default_action(signal: c_int) -> bool {
        // SAFETY: `sigaction` is plain data, for which all zeros are valid. With no new action the
        // call changes nothing, and only fills `action` in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_DFL
        }
    }
}
