def diff_of(files):
    """As git writes it for new files."""
    return "".join(
        f"diff --git a/{path} b/{path}\nnew file mode 100644\nindex 0000000..1111111\n"
        f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n"
        + "".join(f"+{line}\n" for line in text.split("\n"))
        for path, text in files.items()
    )
