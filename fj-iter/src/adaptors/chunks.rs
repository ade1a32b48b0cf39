use super::seed::{Seed, Template};
use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, Grain, IndexedSource, Items};

/// The iterator of [`chunks`](IndexedParallelIterator::chunks).
pub type Chunks<I> = Chunked<I, IntoVec>;

/// The iterator of [`fold_chunks`](IndexedParallelIterator::fold_chunks).
pub type FoldChunks<I, ID, F> = Chunked<I, IntoTotal<ID, F>>;

/// The iterator of [`fold_chunks_with`](IndexedParallelIterator::fold_chunks_with).
pub type FoldChunksWith<I, U, F> = FoldChunks<I, Template<U>, F>;

/// The iterator of [`step_by`](IndexedParallelIterator::step_by).
pub type StepBy<I> = Chunked<I, IntoFirst>;

/// A way to make one value of a chunk of items `T`.
pub trait Gather<T>: Send + Sync {
    /// That value.
    type Out: Send;

    /// Consumes `chunk`, which is not empty. A thread keeps `cache` from one chunk to the next.
    fn gather<F: Feed<Item = T>>(
        &self,
        chunk: F,
        state: &mut F::State,
        cache: &mut Option<Self::Out>,
    ) -> Self::Out;
}

#[derive(Clone)]
pub struct IntoVec;

impl<T: Send> Gather<T> for IntoVec {
    type Out = Vec<T>;

    #[inline]
    fn gather<F: Feed<Item = T>>(
        &self,
        chunk: F,
        state: &mut F::State,
        _: &mut Option<Vec<T>>,
    ) -> Vec<T> {
        chunk.items(state).collect()
    }
}

#[derive(Clone)]
pub struct IntoTotal<ID, F> {
    pub(crate) identity: ID,
    pub(crate) op: F,
}

impl<T, U: Send, ID: Seed<Value = U>, OP> Gather<T> for IntoTotal<ID, OP>
where
    OP: Fn(U, T) -> U + Send + Sync,
{
    type Out = U;

    #[inline]
    fn gather<F: Feed<Item = T>>(
        &self,
        chunk: F,
        state: &mut F::State,
        cache: &mut Option<U>,
    ) -> U {
        chunk.items(state).fold(self.identity.make_again(cache), &self.op)
    }
}

#[derive(Clone)]
pub struct IntoFirst;

impl<T: Send> Gather<T> for IntoFirst {
    type Out = T;

    #[inline]
    fn gather<F: Feed<Item = T>>(&self, chunk: F, state: &mut F::State, _: &mut Option<T>) -> T {
        let mut items = chunk.items(state);
        let first = items.next().expect("a producer yielded fewer items than it promised");
        if const { !F::PURE } {
            // As in std, the items stepped over still pass through the closures before the step.
            items.for_each(drop);
        }
        first
    }
}

/// An iterator that makes one item of each chunk of `I`.
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Chunked<I, G> {
    base: I,
    chunk_len: usize,
    gather: G,
}

debug_by_base!(Chunked<I, G>);

impl<I, G> Chunked<I, G> {
    /// Panics, with the name of the caller's `argument`, if `chunk_len` is zero.
    #[track_caller]
    pub(crate) fn new(base: I, argument: &str, chunk_len: usize, gather: G) -> Self {
        assert!(chunk_len != 0, "{argument} must not be zero");
        Self { base, chunk_len, gather }
    }
}

impl<I: IndexedParallelIterator, G: Gather<I::Item>> IndexedSource for Chunked<I, G> {
    type Item = G::Out;

    fn length(&self) -> usize {
        self.base.len().div_ceil(self.chunk_len)
    }

    fn lend(&mut self) -> impl Feed<Item = G::Out> {
        let len = self.length();
        ChunkFeed { base: self.base.feed(), len, chunk_len: self.chunk_len, gather: &self.gather }
    }
}

struct ChunkFeed<'a, F, G> {
    base: F,
    /// The number of chunks, kept to spare each claim a division.
    len: usize,
    chunk_len: usize,
    gather: &'a G,
}

impl<F: Feed, G: Gather<F::Item>> Feed for ChunkFeed<'_, F, G> {
    type Item = G::Out;
    type State = (F::State, Option<G::Out>);
    const GRAINED: bool = F::GRAINED;

    #[inline]
    fn size(&self) -> usize {
        self.len
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        self.len -= count;
        let base = self.base.cut_front(count.saturating_mul(self.chunk_len).min(self.base.size()));
        Self { base, len: count, ..*self }
    }

    #[inline]
    fn items(self, state: &mut Self::State) -> impl Items<Item = G::Out> {
        ChunkItems { chunks: self, state }
    }

    fn grain(&self) -> Grain {
        let Grain { min, max } = self.base.grain();
        Grain { min: min.div_ceil(self.chunk_len), max: (max / self.chunk_len).max(1) }
    }
}

struct ChunkItems<'a, 's, F: Feed, G: Gather<F::Item>> {
    chunks: ChunkFeed<'a, F, G>,
    state: &'s mut (F::State, Option<G::Out>),
}

impl<F: Feed, G: Gather<F::Item>> Iterator for ChunkItems<'_, '_, F, G> {
    type Item = G::Out;

    #[inline]
    fn next(&mut self) -> Option<G::Out> {
        let chunk = (self.chunks.len > 0).then(|| self.chunks.cut_front(1))?;
        Some(chunk.gather.gather(chunk.base, &mut self.state.0, &mut self.state.1))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.chunks.len, Some(self.chunks.len))
    }

    /// Only the last chunk may be short, so the others need no test.
    #[inline]
    fn fold<T, OP: FnMut(T, G::Out) -> T>(self, mut total: T, mut op: OP) -> T {
        let Self { chunks: ChunkFeed { mut base, len, chunk_len, gather }, state: (own, cache) } =
            self;
        for _ in 1..len {
            total = op(total, gather.gather(base.cut_front(chunk_len), own, cache));
        }
        if len > 0 { op(total, gather.gather(base, own, cache)) } else { total }
    }
}

impl<F: Feed, G: Gather<F::Item>> DoubleEndedIterator for ChunkItems<'_, '_, F, G> {
    #[inline]
    fn next_back(&mut self) -> Option<G::Out> {
        let chunk = (self.chunks.len > 0).then(|| self.chunks.cut_back(1))?;
        Some(chunk.gather.gather(chunk.base, &mut self.state.0, &mut self.state.1))
    }
}

impl<F: Feed, G: Gather<F::Item>> ExactSizeIterator for ChunkItems<'_, '_, F, G> {}
