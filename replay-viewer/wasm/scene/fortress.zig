//! A seat's fortress: a wall between two towers, with its program glowing behind.

const brick = @import("brick.zig");
const canvas = @import("canvas.zig");
const course = @import("course.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const shot = @import("shot.zig");
const Frame = @import("Frame.zig");
const full_wall = @import("../fold.zig").full_wall;

const stone: palette.Scheme = .{ .light = 0xd9c0c4ff, .main = 0x9c8cabff, .dark = 0x675c88ff };

pub fn draw(frame: Frame, slot: usize, standing: u8) void {
    const scheme = palette.seats[slot];
    course.enter(slot, course.fortress.plus(tremor(frame, slot), 0));
    defer canvas.restore();
    canvas.oval(-4, 10, 132, 19, palette.shadow);
    drawKeep(scheme);
    drawTower(-90, 158, scheme, frame.seconds);
    drawTower(90, 122, scheme, frame.seconds + 1);
    canvas.box(-114, -1, 228, 12, 4, stone.dark);
    canvas.box(-114, -1, 228, 4, 2, stone.main);
    for (0..full_wall) |index| {
        if (index >= standing) {
            brick.drawRubble(index, scheme);
        } else if (frame.beat.kind == .hole_start) {
            drawRebuilt(frame, slot, index);
        } else brick.draw(index, scheme, 0);
    }
}

fn tremor(frame: Frame, slot: usize) f32 {
    if (!frame.is(.test_verdict, 1 - slot) or frame.beat.outcome != .breach) return 0;
    const t = frame.span(shot.lands, 0.85);
    return 6 * (1 - t) * @sin(t * 24);
}

/// Missing bricks drop into place, one after another.
fn drawRebuilt(frame: Frame, slot: usize, index: usize) void {
    const scheme = palette.seats[slot];
    const kept = if (frame.before.hole == 0) 0 else frame.before.sides[slot].bricks;
    if (index < kept) return brick.draw(index, scheme, 0);
    const start = 0.1 + 0.055 * motion.float(index);
    const fall = frame.span(start, start + 0.18);
    canvas.save();
    defer canvas.restore();
    canvas.fade(motion.span(fall, 0, 0.4));
    brick.draw(index, scheme, 90 * (1 - fall * fall));
}

fn drawKeep(scheme: palette.Scheme) void {
    for (0..4) |merlon| canvas.box(-66 + 36 * motion.float(merlon), -146, 24, 20, 3, stone.dark);
    canvas.box(-76, -132, 152, 132, 0, stone.dark);
    canvas.box(-76, -132, 152, 5, 0, stone.main);
    canvas.box(-72, -114, 144, 114, 4, 0x1d1b3cff);
    canvas.glow(0, -57, 68, palette.translucent(scheme.main, 0.45));
    for ([_]f32{ -1, 1 }) |side| {
        canvas.line(&.{ .{ side * 18, -71 }, .{ side * 32, -57 }, .{ side * 18, -43 } }, 5, scheme.light);
    }
    canvas.line(&.{ .{ 0, -70 }, .{ 0, -44 } }, 5, scheme.light);
}

fn drawTower(x: f32, height: f32, scheme: palette.Scheme, seconds: f32) void {
    canvas.enter(.{ .x = x, .y = -height });
    defer canvas.restore();
    canvas.box(-18, 0, 36, height, 0, stone.main);
    canvas.box(-18, 0, 10, height, 0, stone.dark);
    canvas.box(13, 0, 5, height, 0, stone.light);
    for (0..4) |row| {
        canvas.box(if (row % 2 == 0) -5 else 1, height - 16 - 17 * motion.float(row), 10, 3, 1.5, 0x675c8880);
    }
    canvas.glow(2, 28, 22, 0xffd98a70);
    canvas.box(-3, 18, 10, 20, 5, 0xffe6a3ff);
    canvas.box(-23, -4, 46, 11, 3, stone.dark);
    const flutter = 3 * @sin(seconds * 5);
    canvas.line(&.{ .{ 0, -46 }, .{ 0, -70 } }, 2, stone.light);
    canvas.polygon(&.{ .{ 0, -71 }, .{ -24, -65 + flutter }, .{ 0, -58 } }, scheme.light);
    canvas.polygon(&.{ .{ -27, -2 }, .{ 0, -52 }, .{ 27, -2 } }, scheme.main);
    canvas.polygon(&.{ .{ -27, -2 }, .{ 0, -52 }, .{ -4, -2 } }, scheme.dark);
}
