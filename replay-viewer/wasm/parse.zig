//! From bytes to a replay, or to a refusal that names the place.

const std = @import("std");
const refuse = @import("refusal.zig").refuse;
const types = @import("replay.zig");
const Allocator = std.mem.Allocator;

const format = "cogame-cogolf-replay";
const deepest = 64;

pub fn replay(allocator: Allocator, bytes: []const u8) !types.Replay {
    if (nestsTooDeep(bytes)) return refuse("The file is nested deeper than the limit of {d}.", .{deepest});
    const parsed = parseAs(types.Replay, allocator, bytes) catch |err| {
        // Only a refused file pays for these further passes, which look for a plainer cause.
        try requireJson(allocator, bytes);
        try requireFormat(std.json.parseFromSliceLeaky(Header, allocator, bytes, options) catch .{});
        try requireKnownKinds(allocator, bytes);
        return err;
    };
    try requireFormat(.{ .format = parsed.format, .version = parsed.version });
    return parsed;
}

fn nestsTooDeep(bytes: []const u8) bool {
    var depth: usize = 0;
    var quoted = false;
    var at: usize = 0;
    while (at < bytes.len and depth <= deepest) : (at += 1) switch (bytes[at]) {
        '\\' => at += 1,
        '"' => quoted = !quoted,
        '[', '{' => depth += @intFromBool(!quoted),
        ']', '}' => depth -|= @intFromBool(!quoted),
        else => {},
    };
    return depth > deepest;
}

const Header = struct { format: []const u8 = "", version: u32 = 0 };

fn requireFormat(header: Header) !void {
    if (!std.mem.eql(u8, header.format, format))
        return refuse("This file is not a cogolf replay: its format is not \"{s}\".", .{format});
    if (header.version != 1)
        return refuse("This replay is of version {d}, and only 1 can be shown.", .{header.version});
}

fn requireJson(allocator: Allocator, bytes: []const u8) !void {
    if (bytes.len == 0) return refuse("The file is empty.", .{});
    var scanner = std.json.Scanner.initCompleteInput(allocator, bytes);
    defer scanner.deinit();
    while (true) {
        const token = scanner.next() catch |err| return switch (err) {
            error.UnexpectedEndOfInput => refuse("The file is cut short, after {d} bytes.", .{bytes.len}),
            else => refuse("This file is not a cogolf replay: it is not JSON at byte {d}.", .{scanner.cursor}),
        };
        if (token == .end_of_document) return;
    }
}

/// Says more than a byte's position can, for the fault that a newer game would cause.
fn requireKnownKinds(allocator: Allocator, bytes: []const u8) !void {
    const Kinds = struct { events: []const struct { kind: []const u8 } };
    const kinds = std.json.parseFromSliceLeaky(Kinds, allocator, bytes, options) catch return;
    for (kinds.events, 0..) |event, index| {
        if (std.meta.stringToEnum(types.Kind, event.kind) == null)
            return refuse("The replay has an unknown kind of beat at events[{d}].kind.", .{index});
    }
}

const options: std.json.ParseOptions = .{ .ignore_unknown_fields = true, .duplicate_field_behavior = .use_last };

fn parseAs(T: type, allocator: Allocator, bytes: []const u8) !T {
    var scanner = std.json.Scanner.initCompleteInput(allocator, bytes);
    defer scanner.deinit();
    return std.json.parseFromTokenSourceLeaky(T, allocator, &scanner, options) catch |err| switch (err) {
        error.MissingField => refuse("The replay lacks a key in the object that ends at byte {d}.", .{scanner.cursor}),
        else => refuse("The replay has a wrong value just before byte {d}.", .{scanner.cursor}),
    };
}
