"""One folder for each chapter: its helpers, lesson, figures and exercises."""
