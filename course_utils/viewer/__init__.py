"""One viewer for the whole course.

    Run -> views.py, maps.py, distances.py -> a scene (plain data: layers.py) -> js/ or picture.py

view.py holds a scene, screen.py shows it in a notebook, and controls.py remakes it on demand.
lab/ is a JupyterLab extension that shows a view's saved picture once its kernel has gone.
"""

from course_utils.viewer.controls import explore
from course_utils.viewer.distances import view_distances
from course_utils.viewer.layers import arrows, curve, image, lines, panel, points, trail
from course_utils.viewer.maps import view_map
from course_utils.viewer.script import page_script
from course_utils.viewer.view import View
from course_utils.viewer.views import view_contours, view_regions, view_regression, view_scene

__all__ = ["View", "explore", "page_script"]
__all__ += ["arrows", "curve", "image", "lines", "panel", "points", "trail"]
__all__ += ["view_contours", "view_distances", "view_map", "view_regions", "view_regression"]
__all__ += ["view_scene"]
