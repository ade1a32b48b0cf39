fn main() {
    let mut handle = None;
    fj_core::scope(|s| handle = Some(s.fork(|| 7)));
}
