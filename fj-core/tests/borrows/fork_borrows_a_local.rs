use fj_core::RecursiveTask;

struct Length<'a>(&'a str);

impl RecursiveTask for Length<'_> {
    type Output = usize;

    fn compute(self) -> usize {
        self.0.len()
    }
}

fn main() {
    let text = String::new();
    Length(&text).fork();
}
