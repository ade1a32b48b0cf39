fn main() {
    let mut count = 0;
    fj_core::scope(|s| {
        std::mem::forget(s.fork(|| count += 1));
        count += 1;
    });
}
