//! Puts Ctrl-C off until the tree is whole again.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Signals {
    may_end_us: Arc<AtomicBool>,
    /// The one that came, or 0.
    last: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { may_end_us: Arc::new(true.into()), last: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register_conditional_default(signal, signals.may_end_us.clone());
        _ = flag::register_usize(signal, signals.last.clone(), signal as usize);
    }
    signals
});

/// While this lives, a signal is only noted. It takes its usual effect afterwards.
pub struct Interrupts(());

impl Interrupts {
    pub fn hold() -> Interrupts {
        SIGNALS.may_end_us.store(false, Ordering::SeqCst);
        Interrupts(())
    }

    pub fn came(&self) -> bool {
        SIGNALS.last.load(Ordering::SeqCst) != 0
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        SIGNALS.may_end_us.store(true, Ordering::SeqCst);
        if self.came() {
            _ = low_level::emulate_default_handler(SIGNALS.last.load(Ordering::SeqCst) as i32);
        }
    }
}
