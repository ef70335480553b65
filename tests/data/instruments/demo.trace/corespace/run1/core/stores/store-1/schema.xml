<schema name="time-profile"></schema>
