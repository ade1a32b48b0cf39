fn main() {
    let text = String::new();
    let borrowed = &text;
    fj_core::spawn(move || borrowed.len());
}
