"""The untrusted side: everything here runs in the process that holds the student's code.

It is given inputs and sends back what happened, as one JSON object a line. It judges nothing.
"""
