//! Choosing the processor's best instructions at run time.

/// Runs `work` with AVX2, BMI2 and popcnt where the processor has them.
///
/// That reaches only code inlined into `work`, so write `#[inline(always)]` before the closure and
/// on what it calls. Choosing costs two loads, and then `work` is a call.
#[inline(always)]
pub fn run<R, F: FnOnce() -> R>(work: F) -> R {
    #[cfg(target_arch = "x86_64")]
    if const { !x86::IS_ASSUMED } {
        return x86::run(work);
    }
    work()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    /// Whether the whole program is compiled with these instructions.
    pub(super) const IS_ASSUMED: bool = cfg!(all(
        target_feature = "avx2",
        target_feature = "bmi1",
        target_feature = "bmi2",
        target_feature = "lzcnt",
        target_feature = "popcnt"
    ));

    static IS_PRESENT: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });

    #[inline(always)]
    #[expect(unsafe_code)]
    pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: the processor has every feature that `extended` enables.
        if *IS_PRESENT { unsafe { extended(work) } } else { plain(work) }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn extended<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    // Inlined, it would be optimised a second time in its caller, and swell that caller's frame.
    #[inline(never)]
    fn plain<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Starts to load the cache line at `address`, which need not be valid.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it neither faults nor changes anything.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
