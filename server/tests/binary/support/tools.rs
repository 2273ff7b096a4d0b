//! The other programs that tests need.

/// Without this, a missing program would show as a puzzling failure of the product.
#[track_caller]
pub fn require(program: &str) {
    assert!(which::which(program).is_ok(), "this test cannot run: it needs `{program}` on PATH");
}
