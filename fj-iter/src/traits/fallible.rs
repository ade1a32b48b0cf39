//! A stand-in for std's unstable `Try`.

use std::ops::ControlFlow::{self, Break, Continue};
use std::task::Poll;

/// A value that `?` can be applied to.
#[diagnostic::on_unimplemented(
    message = "the `try_` methods need a `Result`, an `Option` or a `ControlFlow`, not `{Self}`"
)]
pub trait Try: Sized {
    /// What a success holds.
    type Output;

    /// A success.
    fn from_output(output: Self::Output) -> Self;

    /// What a success holds, or the failure itself.
    fn branch(self) -> ControlFlow<Self, Self::Output>;
}

/// The value that [`Try::branch`] took apart.
#[inline]
pub(crate) fn rejoin<R: Try>(branched: ControlFlow<R, R::Output>) -> R {
    match branched {
        Continue(output) => R::from_output(output),
        Break(failure) => failure,
    }
}

impl<T> Try for Option<T> {
    type Output = T;

    fn from_output(output: T) -> Self {
        Some(output)
    }

    fn branch(self) -> ControlFlow<Self, T> {
        self.map_or(Break(None), Continue)
    }
}

impl<T, E> Try for Result<T, E> {
    type Output = T;

    fn from_output(output: T) -> Self {
        Ok(output)
    }

    fn branch(self) -> ControlFlow<Self, T> {
        self.map_or_else(|error| Break(Err(error)), Continue)
    }
}

impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;

    fn from_output(output: C) -> Self {
        Continue(output)
    }

    fn branch(self) -> ControlFlow<Self, C> {
        self.map_break(Break)
    }
}

impl<T, E> Try for Poll<Result<T, E>> {
    type Output = Poll<T>;

    fn from_output(output: Poll<T>) -> Self {
        output.map(Ok)
    }

    fn branch(self) -> ControlFlow<Self, Poll<T>> {
        match self {
            Poll::Pending => Continue(Poll::Pending),
            Poll::Ready(Ok(value)) => Continue(Poll::Ready(value)),
            failure => Break(failure),
        }
    }
}

impl<T, E> Try for Poll<Option<Result<T, E>>> {
    type Output = Poll<Option<T>>;

    fn from_output(output: Poll<Option<T>>) -> Self {
        output.map(|value| value.map(Ok))
    }

    fn branch(self) -> ControlFlow<Self, Poll<Option<T>>> {
        let branched = Try::branch(self.map(Option::transpose));
        branched.map_break(|failure| failure.map(Result::transpose))
    }
}
