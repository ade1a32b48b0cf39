//! Separates a long ascending run from the items that interrupt it, after Levcopoulos and
//! Petersson's splitsort: of two neighbours that are out of order, at least one is a stray.

use fj_core::join;

use crate::order::Order;
use crate::presorted::rotate_left;

/// Moves an ascending run to the front, and returns its length. One thread sweeps `part_len` items.
pub(super) fn set_strays_aside<T: Send>(
    items: &mut [T],
    part_len: usize,
    order: &impl Order<T>,
) -> usize {
    if items.len() <= part_len {
        return sweep(items, order);
    }
    let middle = items.len() / 2;
    let (left, right) = items.split_at_mut(middle);
    let (left_len, right_len) = join(
        || set_strays_aside(left, part_len, order),
        || set_strays_aside(right, part_len, order),
    );
    // Where the two runs overlap, each gives up as many items as the other.
    let clashes = |depth: usize| order.is_less(&right[depth], &left[left_len - 1 - depth]);
    let (mut trimmed, mut limit) = (0, left_len.min(right_len));
    while trimmed < limit {
        let depth = trimmed.midpoint(limit);
        if clashes(depth) { trimmed = depth + 1 } else { limit = depth }
    }
    let strays = left_len - trimmed..middle + trimmed;
    rotate_left(&mut items[strays.start..middle + right_len], strays.len());
    left_len + right_len - 2 * trimmed
}

fn sweep<T, O: Order<T>>(items: &mut [T], order: &O) -> usize {
    let len = items.len();
    let (mut run_len, mut next) = (0, 0);
    // The rest counts as strays once they are far too many. The slack lets a part begin with some.
    while next < len && next - run_len <= next / O::ITEMS_PER_STRAY + len / 32 {
        if run_len == 0 || !order.is_less(&items[next], &items[run_len - 1]) {
            let count = order.run_len(&items[next..]);
            move_before_strays(&mut items[run_len..next + count], next - run_len);
            (run_len, next) = (run_len + count, next + count);
            if next == len {
                break;
            }
        }
        if run_len == 1 || !order.is_less(&items[next], &items[run_len - 2]) {
            // The run's last item was too great.
            items.swap(run_len - 1, next);
        } else if items.get(next + 1).is_some_and(|after| order.is_less(after, &items[run_len - 1]))
        {
            // Two in a row are less, so the run's last item is as doubtful as this one.
            run_len -= 1;
        }
        next += 1;
    }
    run_len
}

/// Moves the items after the first `strays` to the front, in their order.
fn move_before_strays<T>(items: &mut [T], strays: usize) {
    let (front, back) = items.split_at_mut(strays);
    match front.get_mut(..back.len()) {
        Some(front) => front.swap_with_slice(back),
        None => items.rotate_left(strays),
    }
}
