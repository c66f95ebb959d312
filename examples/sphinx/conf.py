project = "Spin glasses"
root_doc = "note"
extensions = ["myst_parser"]
html_static_path = ["glasslab.js"]
html_js_files = ["glasslab.js"]
