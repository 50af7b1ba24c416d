//! The colours that carry meaning. page/style/base.css has the same ones.

const Colour = @import("canvas.zig").Colour;

pub const Scheme = struct { light: Colour, main: Colour, dark: Colour };

pub const seats = [2]Scheme{
    .{ .light = 0xb4ecffff, .main = 0x4cc3f0ff, .dark = 0x2379b0ff },
    .{ .light = 0xffe9a8ff, .main = 0xffbd3fff, .dark = 0xc47a1cff },
};
pub const grey: Scheme = .{ .light = 0xe0e2e8ff, .main = 0xa6abb8ff, .dark = 0x686e7eff };

pub const breach: Colour = 0xff5a64ff;
pub const held: Colour = 0x74f0c0ff;
pub const sand: Colour = 0xecd3a0ff;
pub const ink: Colour = 0x171833ff;
pub const white: Colour = 0xfffaf0ff;
pub const shadow: Colour = 0x0a1e2648;

pub fn translucent(colour: Colour, opacity: f32) Colour {
    return colour & 0xffffff00 | @as(Colour, @intFromFloat(255 * @max(0, @min(opacity, 1))));
}
