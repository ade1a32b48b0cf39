//! Joins vectors end to end, in parallel.
#![allow(unsafe_code)]

use std::mem::{self, MaybeUninit};
use std::slice;

use fj_core::plumbing::advise_huge_pages;

use crate::{IntoParallelIterator, ParallelIterator};

/// Copying this much takes about as long as a steal.
const CHUNK_BYTES: usize = 64 << 10;

type Bytes = [MaybeUninit<u8>];

/// Moves the items of all `pieces` to the end of `target`, and leaves the pieces empty.
pub(crate) fn concatenate<T: Send>(target: &mut Vec<T>, pieces: &mut [Vec<T>]) {
    // Growing a first piece would copy it serially.
    if let [only] = pieces
        && !only.is_empty()
        && target.capacity() == 0
    {
        return mem::swap(target, only);
    }
    let added = pieces.iter().try_fold(0_usize, |sum, piece| sum.checked_add(piece.len()));
    let added = added.expect("capacity overflow");
    target.reserve(added);
    if added * size_of::<T>() < 2 * CHUNK_BYTES {
        return pieces.iter_mut().for_each(|piece| target.append(piece));
    }
    let spare = &mut target.spare_capacity_mut()[..added];
    advise_huge_pages(spare);
    // SAFETY: any memory may be seen as bytes that may be uninitialised, and the borrows carry over.
    let (sources, destination) = unsafe {
        let bytes =
            |piece: &Vec<T>| slice::from_raw_parts(piece.as_ptr().cast(), size_of_val(&**piece));
        let destination = slice::from_raw_parts_mut(spare.as_mut_ptr().cast(), size_of_val(spare));
        (pieces.iter().map(bytes).collect(), destination)
    };
    copy_in_parallel(sources, destination);
    // SAFETY: the copy has filled `added` slots with the pieces' items, which the pieces give up.
    unsafe {
        pieces.iter_mut().for_each(|piece| piece.set_len(0));
        target.set_len(target.len() + added);
    }
    free_in_parallel(pieces.iter_mut().map(|piece| Box::new(mem::take(piece)) as _).collect());
}

/// An allocator may hand each thread's pages back to the kernel, which takes a good part of the time
/// that copying them did.
fn free_in_parallel(pieces: Vec<Box<dyn Send + '_>>) {
    pieces.into_par_iter().for_each(drop);
}

/// It works on bytes, so that it is compiled once rather than for every element type.
fn copy_in_parallel(sources: Vec<&Bytes>, mut destination: &mut Bytes) {
    let copies: Vec<(&Bytes, &mut Bytes)> = (sources.into_iter())
        .flat_map(|source| source.chunks(CHUNK_BYTES))
        .map(|chunk| (chunk, destination.split_off_mut(..chunk.len()).expect("room for all")))
        .collect();
    copies.into_par_iter().for_each(|(from, to)| to.copy_from_slice(from));
}
