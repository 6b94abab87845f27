"""From captures to figures. Nothing here knows where a capture came from."""
