//! Canonisation: one spelling for the many strings of a position, by colour refinement.
//!
//! The order of lands, regions and boundaries, the first corner of a boundary, the sense in which
//! a region is read and the names of spots are all free. Each corner gets a colour that depends on
//! none of them, and every choice goes to the least colours. A tie that is no true symmetry can
//! leave a position with a second spelling, which costs a solver time and never changes a value.
//! Ties keep the order that they came in, so a canonical string stays as it is.

use std::cmp::Ordering;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::sketch::Sketch;
use super::tokens::{self, END_BOUNDARY, END_LAND, END_REGION, INNER, SHARED, is_letter};

/// Appends the canonical lands that `sketch` falls into.
pub(super) fn append(sketch: &Sketch, out: &mut Vec<u8>) {
    let mut reduced = Sketch::default();
    sketch.reduce(&mut reduced);
    let mut canonicaliser = Canonicaliser::new(&reduced);
    canonicaliser.link();
    canonicaliser.colour();
    canonicaliser.write_lands(out);
}

/// Puts canonical lands in order.
pub(super) fn join(lands: Vec<u8>) -> Box<[u8]> {
    if tokens::lands(&lands).is_sorted() {
        return lands.into();
    }
    let mut sorted: Vec<&[u8]> = tokens::lands(&lands).collect();
    sorted.sort_unstable();
    sorted.concat().into()
}

/// Scrambles a colour, so that sums of different colours hardly ever agree. Stored positions depend
/// on these constants, which are arbitrary odd numbers.
#[inline]
fn mix(value: u32) -> u32 {
    let product = u64::from(value ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product >> 32) as u32 ^ product as u32
}

/// A corner's place in the order, above its index in the lowest byte.
type Ranked = u32;

/// Corners sort in four bands: plain spots, spots that their boundary passes twice, shared spots
/// that have a letter by now, and shared spots that have none yet. These start the last three.
const RANK_INNER: u32 = 4;
const RANK_NAMED: u32 = 256;
const RANK_UNNAMED: u32 = 512;

#[inline]
fn compare<'a>(
    a: impl IntoIterator<Item = &'a Ranked>,
    b: impl IntoIterator<Item = &'a Ranked>,
) -> Ordering {
    a.into_iter().map(|corner| corner >> 8).cmp(b.into_iter().map(|corner| corner >> 8))
}

/// One region as it is read in one sense.
#[derive(Default)]
struct Reading {
    corners: ArrayVec<Ranked, 256>,
    boundaries: ArrayVec<(u8, u8), 128>,
}

impl Reading {
    #[inline]
    fn boundaries(&self) -> impl Iterator<Item = &[Ranked]> {
        self.boundaries.iter().map(|&(start, end)| &self.corners[start.into()..end.into()])
    }

    fn sort(&mut self) {
        let of = |&(start, end): &(u8, u8)| &self.corners[start.into()..end.into()];
        self.boundaries.sort_by(|a, b| compare(of(a), of(b)));
    }

    fn precedes(&self, other: &Self) -> bool {
        let orders = self.boundaries().zip(other.boundaries()).map(|(a, b)| compare(a, b));
        orders.into_iter().find(|order| order.is_ne()) == Some(Ordering::Less)
    }
}

#[derive(Clone, Copy)]
struct Corner {
    /// The other corner of its spot, or itself.
    partner: u8,
    region: u8,
    /// The region of the partner.
    beyond: u8,
    /// The token of a letter, once it has one.
    name: u8,
    colour: u32,
    /// A digest of its neighbours, its boundary and its region.
    surroundings: u32,
}

struct Canonicaliser<'s> {
    sketch: &'s Sketch,
    corners: ArrayVec<Corner, 256>,
    /// The colour of each region that is still to be written.
    waiting: ArrayVec<Option<u32>, 128>,
}

impl<'s> Canonicaliser<'s> {
    #[inline]
    fn new(sketch: &'s Sketch) -> Self {
        Self { sketch, corners: ArrayVec::new(), waiting: ArrayVec::new() }
    }

    /// Finds the partners, and gives each corner a colour from its own spot.
    fn link(&mut self) {
        let mut first = [u8::MAX; 256];
        for region in self.sketch.regions() {
            for boundary in self.sketch.boundaries(region) {
                for index in boundary.clone() {
                    let (token, region) = (self.sketch.corners[index], region as u8);
                    let mut corner = Corner {
                        partner: index as u8,
                        region,
                        beyond: region,
                        name: 0,
                        colour: token.min(INNER).into(),
                        surroundings: 0,
                    };
                    let earlier = std::mem::replace(&mut first[usize::from(token)], index as u8);
                    if is_letter(token) && earlier != u8::MAX {
                        let other = &mut self.corners[usize::from(earlier)];
                        (corner.partner, corner.beyond) = (earlier, other.region);
                        (other.partner, other.beyond) = (index as u8, region);
                        if other.region == region {
                            let apart = index - usize::from(earlier);
                            corner.colour += apart.min(boundary.len() - apart) as u32;
                            other.colour = corner.colour;
                        }
                    }
                    self.corners.push(corner);
                }
            }
            self.waiting.push(Some(0));
        }
    }

    /// Colours each shared corner by what lies on its other side, two regions deep.
    fn colour(&mut self) {
        if self.waiting.len() < 2 {
            return;
        }
        for _ in 0..2 {
            self.sketch.regions().for_each(|region| self.digest_region(region));
            for index in 0..self.corners.len() {
                let corner = self.corners[index];
                if corner.beyond != corner.region {
                    let region = self.waiting[usize::from(corner.beyond)].unwrap_or(0);
                    let other = self.corners[usize::from(corner.partner)].surroundings;
                    self.corners[index].colour = mix(other.wrapping_add(region));
                }
            }
        }
    }

    /// Gives a region a colour, and each corner its surroundings. They are sums, so they do not depend
    /// on where a boundary starts, on its sense, or on the order of the boundaries.
    #[inline]
    fn digest_region(&mut self, region: usize) {
        let mut whole = 0_u32;
        for boundary in self.sketch.boundaries(region) {
            let corners = &mut self.corners[boundary];
            let edge = |a: &Corner, b: &Corner| {
                mix(a.colour.wrapping_add(b.colour) ^ u32::from(a.beyond == b.beyond) << 20)
            };
            let closing = edge(&corners[corners.len() - 1], &corners[0]);
            let (mut before, mut sum) = (closing, 0_u32);
            for index in 0..corners.len() {
                let after =
                    corners.get(index + 1).map_or(closing, |next| edge(&corners[index], next));
                corners[index].surroundings = before.wrapping_add(after);
                (before, sum) = (after, sum.wrapping_add(after));
            }
            let sum = mix(sum);
            corners.iter_mut().for_each(|corner| corner.surroundings ^= sum);
            whole = whole.wrapping_add(sum);
        }
        self.waiting[region] = Some(mix(whole));
    }

    /// Writes each land from its least region on, and the others as their letters come up.
    fn write_lands(&mut self, out: &mut Vec<u8>) {
        let (mut forward, mut backward) = (Reading::default(), Reading::default());
        let mut queue = ArrayVec::<u8, 128>::new();
        while let Some(first) = self.least_waiting() {
            self.waiting[first] = None;
            queue.clear();
            queue.push(first as u8);
            let (mut written, mut next_shared) = (0, SHARED);
            while let Some(&region) = queue.get(written) {
                written += 1;
                self.read::<false>(region.into(), &mut forward);
                let mut reading = &forward;
                if forward.boundaries().any(|boundary| boundary.len() > 2) {
                    self.read::<true>(region.into(), &mut backward);
                    reading = if backward.precedes(&forward) { &backward } else { &forward };
                }
                for boundary in reading.boundaries() {
                    let mut next_inner = INNER;
                    for index in boundary.iter().map(|&ranked| usize::from(ranked as u8)) {
                        let Corner { partner, beyond, name, .. } = self.corners[index];
                        let token = self.sketch.corners[index];
                        if !is_letter(token) || name != 0 {
                            out.push(if name == 0 { token } else { name });
                            continue;
                        }
                        let next =
                            if beyond == region { &mut next_inner } else { &mut next_shared };
                        self.corners[usize::from(partner)].name = *next;
                        out.push(*next);
                        *next += 1;
                        if self.waiting[usize::from(beyond)].take().is_some() {
                            queue.push(beyond);
                        }
                    }
                    out.push(END_BOUNDARY);
                }
                out.pop();
                out.push(if written == queue.len() { END_LAND } else { END_REGION });
            }
        }
    }

    #[inline]
    fn least_waiting(&self) -> Option<usize> {
        let waiting = self.waiting.iter().enumerate();
        waiting.filter_map(|(region, colour)| Some(((*colour)?, region))).min().map(|least| least.1)
    }

    /// Starts each boundary of a region at its least rotation, and sorts them.
    #[inline]
    fn read<const BACKWARD: bool>(&self, region: usize, reading: &mut Reading) {
        let Reading { corners, boundaries } = reading;
        corners.clear();
        boundaries.clear();
        for boundary in self.sketch.boundaries(region) {
            let start = corners.len();
            for step in 0..boundary.len() {
                let index = if BACKWARD { boundary.end - 1 - step } else { boundary.start + step };
                corners.push(self.rank::<BACKWARD>(index, &boundary) << 8 | index as u32);
            }
            rotate_to_least(&mut corners[start..]);
            boundaries.push((start as u8, corners.len() as u8));
        }
        reading.sort();
    }

    #[inline]
    fn rank<const BACKWARD: bool>(&self, index: usize, boundary: &Range<usize>) -> u32 {
        let (corner, len) = (&self.corners[index], boundary.len());
        let wrap = |value: usize, end: usize| if value >= end { value - len } else { value };
        let partner = usize::from(corner.partner);
        if partner == index {
            corner.colour
        } else if corner.beyond == corner.region {
            let ahead = if BACKWARD { index + len - partner } else { partner + len - index };
            RANK_INNER + wrap(ahead, len) as u32
        } else if corner.name != 0 {
            RANK_NAMED + u32::from(corner.name)
        } else {
            let next = wrap(index + if BACKWARD { len - 1 } else { 1 }, boundary.end);
            let turns = self.corners[next].beyond != corner.beyond;
            RANK_UNNAMED + (corner.colour >> 10 << 1) + u32::from(turns)
        }
    }
}

#[inline]
fn rotate_to_least(corners: &mut [Ranked]) {
    let from = |start: usize| corners[start..].iter().chain(&corners[..start]);
    let mut least = 0;
    for start in 1..corners.len() {
        let order = (corners[start] >> 8).cmp(&(corners[least] >> 8));
        if order.then_with(|| compare(from(start), from(least))).is_lt() {
            least = start;
        }
    }
    corners.rotate_left(least);
}
