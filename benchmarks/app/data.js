import { useEffect, useState } from "react";

/** The JSON at `address`, or undefined until it has come. */
export function useData(address) {
  const [loaded, setLoaded] = useState([]);
  useEffect(() => {
    if (address) fetch(address).then((answer) => answer.json()).then((data) => setLoaded([address, data]));
  }, [address]);
  return loaded[0] === address ? loaded[1] : undefined;
}
