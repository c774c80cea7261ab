"""The work behind each `lown` command. Those that can partly fail return how many items did."""
