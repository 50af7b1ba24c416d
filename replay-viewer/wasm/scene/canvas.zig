//! Drawing, in the scene's own units. The page's canvas does it, so it is sharp at any size.

/// 0xRRGGBBAA
pub const Colour = u32;

pub const Point = struct {
    x: f32,
    y: f32,

    pub fn plus(point: Point, x: f32, y: f32) Point {
        return .{ .x = point.x + x, .y = point.y + y };
    }
};

pub extern "canvas" fn save() void;
pub extern "canvas" fn restore() void;
pub extern "canvas" fn translate(x: f32, y: f32) void;
pub extern "canvas" fn rotate(radians: f32) void;
pub extern "canvas" fn scale(x: f32, y: f32) void;
pub extern "canvas" fn fade(opacity: f32) void;
pub extern "canvas" fn beginPath() void;
pub extern "canvas" fn lineTo(x: f32, y: f32) void;
pub extern "canvas" fn clip() void;
pub extern "canvas" fn fill(colour: Colour) void;
pub extern "canvas" fn fillDownwards(top: f32, bottom: f32, from: Colour, to: Colour) void;
pub extern "canvas" fn stroke(colour: Colour, width: f32) void;
pub extern "canvas" fn glow(x: f32, y: f32, radius: f32, colour: Colour) void;
pub extern "canvas" fn roundRect(x: f32, y: f32, width: f32, height: f32, radius: f32) void;
pub extern "canvas" fn ellipse(x: f32, y: f32, radius_x: f32, radius_y: f32) void;
extern "canvas" fn fillText(text: [*]const u8, length: usize, x: f32, y: f32, size: f32, width: f32, colour: Colour) void;

/// Saves, and moves the origin. `restore` undoes it.
pub fn enter(origin: Point) void {
    save();
    translate(origin.x, origin.y);
}

pub fn box(x: f32, y: f32, width: f32, height: f32, radius: f32, colour: Colour) void {
    beginPath();
    roundRect(x, y, width, height, radius);
    fill(colour);
}

pub fn oval(x: f32, y: f32, radius_x: f32, radius_y: f32, colour: Colour) void {
    beginPath();
    ellipse(x, y, radius_x, radius_y);
    fill(colour);
}

pub fn disc(x: f32, y: f32, radius: f32, colour: Colour) void {
    oval(x, y, radius, radius, colour);
}

pub fn ring(x: f32, y: f32, radius: f32, width: f32, colour: Colour) void {
    beginPath();
    ellipse(x, y, radius, radius);
    stroke(colour, width);
}

pub fn polygon(corners: []const [2]f32, colour: Colour) void {
    trace(corners);
    fill(colour);
}

pub fn line(corners: []const [2]f32, width: f32, colour: Colour) void {
    trace(corners);
    stroke(colour, width);
}

/// Centred on x and y, and squeezed to `width` if the spectator's font runs wider.
pub fn text(words: []const u8, x: f32, y: f32, size: f32, width: f32, colour: Colour) void {
    fillText(words.ptr, words.len, x, y, size, width, colour);
}

fn trace(corners: []const [2]f32) void {
    beginPath();
    for (corners) |corner| lineTo(corner[0], corner[1]);
}
