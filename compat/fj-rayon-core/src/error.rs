//! Why a pool could not be built.

use fj_core::BuildError;
use std::error::Error;
use std::fmt;

/// Why a pool could not be built. If a thread failed to start, its source is the `io::Error`.
#[derive(Debug)]
pub struct ThreadPoolBuildError(pub(crate) Cause);

#[derive(Debug)]
pub(crate) enum Cause {
    Pool(BuildError),
    ThreadIsTaken,
}

impl ThreadPoolBuildError {
    pub(crate) fn of_pool(error: BuildError) -> Self {
        Self(Cause::Pool(error))
    }
}

impl fmt::Display for ThreadPoolBuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            // fj's own message points to a method that rayon's builder does not have.
            Cause::Pool(BuildError::GlobalAlreadyBuilt) => {
                f.write_str("the global thread pool has already been initialized")
            }
            Cause::Pool(error) => error.fmt(f),
            Cause::ThreadIsTaken => {
                f.write_str("`use_current_thread` needs a thread that is in no other pool")
            }
        }
    }
}

impl Error for ThreadPoolBuildError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match &self.0 {
            Cause::Pool(error) => error.source(),
            Cause::ThreadIsTaken => None,
        }
    }
}
