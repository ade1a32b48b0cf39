//! Programs that would be unsound, and so must not compile.
#![cfg(not(target_family = "wasm"))]

#[test]
fn unsound_borrows_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/borrows/*.rs");
}
