//! One instant of one beat. The picture depends on nothing else, so any beat can be sought.

const fold = @import("../fold.zig");
const types = @import("../replay.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const Frame = @This();

beat: types.Beat,
before: fold.State,
after: fold.State,
/// From 0 to 1. At 1 the picture still tells what happened, for a pause or for reduced motion.
progress: f32,
/// Drives only wind and clouds.
seconds: f32,

pub fn span(frame: Frame, start: f32, end: f32) f32 {
    return motion.span(frame.progress, start, end);
}

/// Whether this beat is of that kind, and that seat's.
pub fn is(frame: Frame, kind: types.Kind, slot: usize) bool {
    return frame.beat.kind == kind and frame.beat.slot == slot;
}

pub fn scheme(frame: Frame, slot: usize) palette.Scheme {
    return if (frame.after.sides[slot].fallback) palette.grey else palette.seats[slot];
}

pub fn winner(frame: Frame) ?usize {
    const lead = frame.after.scores[0];
    return if (frame.beat.kind != .episode_end or lead == 0) null else @intFromBool(lead < 0);
}
