project:
  resources: [glasslab.js]

format:
  html:
    include-in-header:
      text: <script src="glasslab.js"></script>
