from harness import prints, refuses, report

report(
    {
        "adds up other parts": lambda: prints("172805", "2d 5s"),
        "takes the parts in any order": lambda: prints("5400", "30m 1h"),
        "refuses a unit that appears twice": lambda: prints("3600", "1h") and refuses("1h 1h"),
        "refuses a fraction": lambda: prints("18000", "5h") and refuses("1.5h"),
    }
)
