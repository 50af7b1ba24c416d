//! The nine bricks of a wall. They are numbered from the bottom, and fall from the highest number.

const canvas = @import("canvas.zig");
const course = @import("course.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const scatter = motion.scatter;

pub const width = 48;
pub const height = 38;

/// From the foot of the fortress.
pub fn offset(index: usize) canvas.Point {
    return .{ .x = (motion.float(index % 3) - 1) * width, .y = -(motion.float(index / 3) + 0.5) * height };
}

pub fn centre(slot: usize, index: usize) canvas.Point {
    return course.of(slot, course.fortress.plus(offset(index).x, offset(index).y));
}

pub fn draw(index: usize, scheme: palette.Scheme, lift: f32) void {
    canvas.enter(offset(index).plus(0, -lift));
    defer canvas.restore();
    canvas.box(-width / 2, -height / 2, width, height, 5, palette.ink);
    canvas.box(-22.5, -17.5, 45, 35, 4, scheme.dark);
    canvas.box(-22.5, -17.5, 45, 29, 4, scheme.main);
    canvas.box(-18, -14, scatter(index, 0, 14, 32), 3.5, 1.7, scheme.light);
    canvas.box(scatter(index, 1, -16, 8), scatter(index, 2, -3, 5), 8, 2.5, 1.2, palette.translucent(scheme.dark, 0.55));
}

/// What a lost brick leaves on the grass.
pub fn drawRubble(index: usize, scheme: palette.Scheme) void {
    for (0..2) |piece| {
        const item = index * 2 + piece;
        canvas.enter(.{ .x = scatter(item, 3, -80, 105), .y = scatter(item, 4, 12, 30) });
        canvas.oval(0, 5, 10, 3, palette.shadow);
        canvas.rotate(scatter(item, 5, -0.7, 0.7));
        drawShard(if (piece == 0) scheme.main else scheme.dark);
        canvas.restore();
    }
}

/// The brick bursts in a red flash, as `t` goes from 0 to 1.
pub fn drawCrumbling(slot: usize, index: usize, t: f32) void {
    if (t == 0) return;
    canvas.enter(centre(slot, index));
    defer canvas.restore();
    canvas.glow(0, 0, motion.mix(170, 70, t), palette.translucent(palette.breach, motion.mix(1, 0.6, t)));
    canvas.beginPath();
    canvas.roundRect(-21, -16, 42, 32, 5);
    canvas.fill(palette.translucent(palette.white, 1 - 4 * t));
    canvas.stroke(palette.breach, 3);
    canvas.ring(0, 0, 20 + 70 * motion.easeOut(t), 7 * (1 - t), palette.translucent(palette.breach, 1 - t));
    canvas.fade(motion.span(t, 1, 0.75));
    const scheme = palette.seats[slot];
    const ground = 20 - offset(index).y;
    for (0..10) |shard| {
        canvas.enter(.{
            .x = scatter(shard, 0, -16, 16) + scatter(shard, 1, -85, 85) * t,
            .y = ground * t * t - scatter(shard, 2, 10, 70) * motion.hump(t),
        });
        canvas.rotate(scatter(shard, 3, -9, 9) * t);
        drawShard(if (shard % 3 == 0) scheme.dark else scheme.main);
        canvas.restore();
    }
}

fn drawShard(colour: canvas.Colour) void {
    canvas.polygon(&.{ .{ -8, 5 }, .{ -6, -4 }, .{ 2, -7 }, .{ 8, -1 }, .{ 6, 5 } }, colour);
}
