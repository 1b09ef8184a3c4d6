"""Just enough type inference to know which function a call reaches."""
