"""What the scripts share with each other. They share nothing with the product."""
