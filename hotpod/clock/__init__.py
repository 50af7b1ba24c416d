"""What happens without being asked: the clock, its steps and queues, and the heartbeat."""
