"""What all acts share: each happens once, and a final one shows its outcome first."""
