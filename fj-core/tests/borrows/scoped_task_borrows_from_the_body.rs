fn main() {
    fj_core::scope(|s| {
        let text = String::new();
        let borrowed = &text;
        s.spawn(move |_| _ = borrowed.len());
    });
}
