fn main() {
    fj_core::scope(|s| {
        s.spawn(|s| {
            let text = String::new();
            let borrowed = &text;
            s.fork(move || borrowed.len());
        });
    });
}
