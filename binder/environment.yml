# Binder lays this over an older Jupyter of its own, so whatever carries a board is named here.
name: puzzlekit
channels:
  - conda-forge
dependencies:
  - python=3.13.16
  - pip==26.2.1
  # Jupyter
  - jupyterlab==4.6.4
  - notebook==7.6.3
  - jupyter_server==2.21.1
  - jupyter_client==8.10.0
  - tornado==6.5.10
  - pyzmq==27.2.0
  - traitlets==5.16.1
  - ipython==9.17.1
  - ipykernel==7.4.0
  - ipywidgets==8.1.9
  - jupyterlab_widgets==3.0.17
  - ipycanvas==0.14.3
  - anywidget==0.11.0
  - nbformat==5.11.1
  - nbclient==0.11.0
  - nbconvert-core==7.17.2
  # The rest of pyproject.toml
  - beautifulsoup4==4.15.0
  - cloudpickle==3.1.2
  - filelock==4.2.0
  - jinja2==3.1.6
  - matplotlib-base==3.11.2
  - numpy==2.5.4
  - pillow==12.3.0
  - pillow-heif==1.3.0
  - platformdirs==4.13.0
  - psutil==7.2.2
  - pygments==2.21.0
  - requests==2.34.2
  - tqdm==4.70.1
  - truststore==0.10.5
  - urllib3==2.8.0
  # For postBuild, which installs the course without fetching anything
  - hatchling==1.32.4
  - editables==0.6
  - pip:
      - math-core==0.9.0
