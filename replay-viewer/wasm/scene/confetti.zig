//! The winner's colours, falling behind the end card.

const canvas = @import("canvas.zig");
const course = @import("course.zig");
const motion = @import("motion.zig");
const palette = @import("palette.zig");
const Frame = @import("Frame.zig");
const scatter = motion.scatter;

pub fn draw(frame: Frame, winner: usize) void {
    const scheme = palette.seats[winner];
    const colours = [_]canvas.Colour{ scheme.main, scheme.light, palette.white };
    for (0..110) |piece| {
        const turn = frame.progress * scatter(piece, 0, 12, 30) + motion.float(piece);
        canvas.enter(.{
            .x = scatter(piece, 1, -60, course.width + 60) + 14 * @sin(turn * 0.6),
            .y = scatter(piece, 2, -760, -60) + frame.progress * scatter(piece, 3, 700, 1000),
        });
        canvas.rotate(turn * 0.4);
        canvas.scale(1, @cos(turn));
        canvas.box(-6, -4, 12, 8, 1, colours[piece % colours.len]);
        canvas.restore();
    }
}
