import sys

from puzzlekit.course.command import main

sys.exit(main())
