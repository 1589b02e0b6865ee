"""What the tabs of the longer pages show. Like the pages: widgets and layout, no maths."""
