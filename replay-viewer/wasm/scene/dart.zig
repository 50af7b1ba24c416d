//! A dart, and the arc that it flies along.

const std = @import("std");
const canvas = @import("canvas.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const Point = canvas.Point;

pub const Arc = struct {
    from: Point,
    to: Point,
    rise: f32,

    pub fn at(arc: Arc, t: f32) Point {
        return .{
            .x = motion.mix(arc.from.x, arc.to.x, t),
            .y = motion.mix(arc.from.y, arc.to.y, t) - arc.rise * motion.hump(t),
        };
    }

    pub fn heading(arc: Arc, t: f32) f32 {
        return std.math.atan2(arc.to.y - arc.from.y - arc.rise * (4 - 8 * t), arc.to.x - arc.from.x);
    }

    /// Dots as far as `flown`, which stay to show where the dart went.
    pub fn drawTrail(arc: Arc, flown: f32, dots: usize, colour: canvas.Colour) void {
        for (1..dots) |dot| {
            const t = motion.float(dot) / motion.float(dots);
            if (t > flown) break;
            const fresh = motion.span(flown - t, 0.6, 0);
            const place = arc.at(t);
            canvas.disc(place.x, place.y, 2.2 + 1.6 * fresh, palette.translucent(colour, 0.55 + 0.4 * fresh));
        }
    }
};

pub fn draw(tip: Point, heading: f32, scheme: palette.Scheme, size: f32) void {
    if (size <= 0) return;
    canvas.enter(tip);
    defer canvas.restore();
    canvas.rotate(heading);
    canvas.scale(size, size);
    canvas.polygon(&.{ .{ -30, 0 }, .{ -42, -10 }, .{ -53, -10 }, .{ -47, 0 }, .{ -53, 10 }, .{ -42, 10 }, .{ -30, 0 } }, scheme.main);
    canvas.stroke(palette.ink, 2);
    canvas.line(&.{ .{ -46, 0 }, .{ -24, 0 } }, 3, palette.ink);
    canvas.polygon(&.{ .{ 0, 0 }, .{ -13, -2.5 }, .{ -13, 2.5 } }, palette.white);
    canvas.box(-30, -5, 20, 10, 5, palette.ink);
    canvas.box(-28.5, -3.5, 17, 7, 3.5, scheme.light);
}
