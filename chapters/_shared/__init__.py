"""What the helpers of several chapters share."""
