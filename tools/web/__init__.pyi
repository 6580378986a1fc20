from .server import export_studies as export_studies, serve as serve
