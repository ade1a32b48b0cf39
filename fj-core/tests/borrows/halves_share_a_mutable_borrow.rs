fn main() {
    let mut count = 0;
    fj_core::join(|| count += 1, || count += 1);
}
