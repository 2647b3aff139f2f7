let swing = |t| 0.5 - 0.5 * cos(2 * PI() * t);
wave("sheet.pages.params.progress", swing, 2, 0.618034);
